- id: stickstage-validate
  name: stickstage validate
  description: Check props, scenes, skits, figures, clips, themes, takes and edit lists.
  entry: stickstage validate --force-ignore
  language: rust
  files: (?i)(\.(prop|scene|skit|stk|clip|take|edits\.json)|theme\.json|(^|/)themes/[^/]+\.json)$
  require_serial: true

- id: stickstage-normalize
  name: stickstage normalize
  description: Repair the anchors of props, where that discards no value.
  entry: stickstage normalize --force-ignore
  language: rust
  files: (?i)\.prop$
  require_serial: true
