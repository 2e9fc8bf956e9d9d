name: Soroban cost profiler
description: Prices the calls of a Soroban contract's tests, holds them to a baseline, and names the lines that grew
branding:
  icon: activity
  color: orange

inputs:
  command:
    description: test, check or explain. The default is check with a file, and test without
    default: ""
  file:
    description: The scenario to check, or the report to explain
    default: ""
  working-directory:
    description: Where to run, which is the top of the Cargo workspace
    default: .
  tolerance:
    description: For test and check, the growth to allow, such as 2%
    default: ""
  baseline:
    description: For test and check, a baseline in place of the usual one
    default: ""
  arguments:
    description: Further options, quoted as in a shell. No shell runs them
    default: ""
  twins:
    description: true to build the debug twins that give source lines, or the options to build them with, such as --features x
    default: "false"
  artifact:
    description: The name of the artifact that gets the flame graphs and the reports, or nothing for none
    default: soroban-costs
  profiler:
    description: The path of a profiler to use, in place of building this one
    default: ""

outputs:
  status:
    description: The profiler's exit status
    value: ${{ steps.run.outputs.status }}
  reports:
    description: The folder of the flame graphs and the reports
    value: ${{ steps.run.outputs.reports }}

runs:
  using: composite
  steps:
    - name: Install the profiler's libraries, and identify its build
      id: source
      if: inputs.profiler == ''
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/action/install" key >>"$GITHUB_OUTPUT"

    - name: Restore the profiler
      id: restore
      if: inputs.profiler == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/soroban-cost-profiler
        key: ${{ steps.source.outputs.key }}

    - name: Build the profiler
      if: inputs.profiler == '' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/action/install" into "$RUNNER_TEMP/soroban-cost-profiler"

    # Saved now, because a job whose check fails saves nothing at its end.
    - name: Save the profiler
      if: inputs.profiler == '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/soroban-cost-profiler
        key: ${{ steps.source.outputs.key }}

    - name: Run the profiler
      id: run
      shell: bash
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_FILE: ${{ inputs.file }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_TOLERANCE: ${{ inputs.tolerance }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_TWINS: ${{ inputs.twins }}
        INPUT_PROFILER: ${{ inputs.profiler }}
      run: python3 -I "$GITHUB_ACTION_PATH/action/run.py"

    - name: Upload the flame graphs
      if: ${{ !cancelled() && inputs.artifact != '' && steps.run.outputs.reports != '' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.run.outputs.reports }}
        if-no-files-found: ignore
