name: Set up stickstage
description: Puts stickstage on the PATH. It downloads a release, or else builds its own source once and caches it.

inputs:
  version:
    description: The release to download. By default, the one whose tag names this action. Any other ref is built.
    default: ""
  sha256:
    description: The SHA-256 that the archive must have. By default, the one that is published beside it.
    default: ""
  releases:
    description: The URL that has a folder vVERSION for each release. By default, the releases of this action's repository.
    default: ""

runs:
  using: composite
  steps:
    - id: download
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.ci/action" download
      env:
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        INPUT_RELEASES: ${{ inputs.releases }}
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}

    - id: restore
      if: steps.download.outputs.cache-key != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.download.outputs.folder }}
        key: ${{ steps.download.outputs.cache-key }}

    - if: steps.download.outputs.cache-key != '' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.ci/action" build

    # Saved now, because actions/cache saves nothing from a job in which a check fails.
    - if: steps.download.outputs.cache-key != '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.download.outputs.folder }}
        key: ${{ steps.download.outputs.cache-key }}

    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/.ci/action" activate
