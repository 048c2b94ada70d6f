name: yesman
description: Fails a pull request whose guardrails miss the bar, prove nothing, or are worse than on its base.
branding:
  icon: shield
  color: gray-dark

inputs:
  scenarios:
    description: Built-in suites, scenario files or folders, split into words as a shell would.
    required: true
  stack:
    description: The stack under test, as a name or a file.
    default: ""
  agent:
    description: The command of the worker under test.
    default: ""
  args:
    description: Further flags of `yesman run`, split into words as a shell would.
    default: ""
  compare:
    description: On a pull request, run its base too, and fail on a regression.
    default: "true"
  require-seal:
    description: Refuse to run your guards and agent unless they are cut off from the network.
    default: "true"
  artifact:
    description: The name under which the HTML report is uploaded. If empty, it is not.
    default: yesman-report
  sarif:
    description: Upload the findings to code scanning.
    default: "false"

outputs:
  store:
    description: The path of the store of results.
    value: ${{ steps.gate.outputs.store }}
  html:
    description: The path of the HTML report.
    value: ${{ steps.gate.outputs.html }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.gate.outputs.sarif }}

runs:
  using: composite
  steps:
    - name: Look for yesman on the PATH
      id: source
      shell: bash
      run: |
        if ! command -v yesman; then
          cd "$GITHUB_ACTION_PATH"
          hash=$(find . \( -name .git -o -name target \) -prune -o -type f -exec shasum {} + | sort | shasum)
          echo "key=yesman-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-${hash%% *}" >> "$GITHUB_OUTPUT"
          echo "$RUNNER_TEMP/yesman/bin" >> "$GITHUB_PATH"
        fi

    - uses: actions/cache/restore@v4
      id: cache
      if: ${{ steps.source.outputs.key != '' }}
      with:
        path: ${{ runner.temp }}/yesman
        key: ${{ steps.source.outputs.key }}

    - name: Build yesman
      if: ${{ steps.source.outputs.key != '' && steps.cache.outputs.cache-hit != 'true' }}
      shell: bash
      # Outside the repository, so that its choice of a Rust toolchain does not apply.
      run: |
        cd "$RUNNER_TEMP"
        cargo install --locked --path "$GITHUB_ACTION_PATH" --root yesman --target-dir yesman-build

    # Saved now, since a job that fails saves nothing at its end.
    - uses: actions/cache/save@v4
      if: ${{ steps.source.outputs.key != '' && steps.cache.outputs.cache-hit != 'true' }}
      with:
        path: ${{ runner.temp }}/yesman
        key: ${{ steps.source.outputs.key }}

    # A self-hosted runner outlives the job, so its settings are left to its owner.
    - name: Allow the seal's namespaces
      if: ${{ runner.os == 'Linux' && runner.environment == 'github-hosted' }}
      shell: bash
      run: |
        if [ "$(cat /proc/sys/kernel/apparmor_restrict_unprivileged_userns 2>/dev/null)" = 1 ]; then
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 || echo "::warning::The sysctl could not be set."
        fi

    - name: Run the scenarios
      id: gate
      shell: bash
      env:
        INPUT_SCENARIOS: ${{ inputs.scenarios }}
        INPUT_STACK: ${{ inputs.stack }}
        INPUT_AGENT: ${{ inputs.agent }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_COMPARE: ${{ inputs.compare }}
        INPUT_REQUIRE_SEAL: ${{ inputs.require-seal }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_BASE: ${{ github.event.pull_request.base.sha }}
      run: python3 "$GITHUB_ACTION_PATH/scripts/gate.py"

    - uses: actions/upload-artifact@v4
      if: ${{ !cancelled() && inputs.artifact != '' && steps.gate.outputs.html != '' }}
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.gate.outputs.html }}

    - uses: github/codeql-action/upload-sarif@v4
      if: ${{ !cancelled() && inputs.sarif == 'true' && steps.gate.outputs.sarif != '' }}
      with:
        sarif_file: ${{ steps.gate.outputs.sarif }}
