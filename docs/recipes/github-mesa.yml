# Gates the pull requests of a Mesa fork. Two jobs build Mesa, a job for each target compares the
# two artifacts, and one job judges them all. The runners must have shaderstat, ccache, Mesa's build
# dependencies, and your corpus in $SHADERS.

name: Shader gate
on:
  pull_request:
  # A pull request can restore the caches of its base branch, but not those of another pull request.
  push:
    branches: [main]
permissions:
  contents: read
env:
  SHADERS: /opt/shaders

jobs:
  build:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        side: ${{ fromJSON(github.event_name == 'push' && '["after"]' || '["before", "after"]') }}
    env:
      SIDE: ${{ matrix.side }}
    steps:
      # For a pull request this is the result of the merge, whose first parent is the base branch.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      - if: matrix.side == 'before'
        run: git checkout HEAD^
      - id: cache
        uses: actions/cache/restore@v6
        with:
          path: ~/.cache/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - run: |
          meson setup build --prefix=/ --libdir=lib --buildtype=release -Dtools=drm-shim,intel \
            -Dgallium-drivers=v3d,iris -Dvulkan-drivers=amd -Dplatforms= -Dglx=disabled -Dglvnd=disabled
          meson install -C build --destdir "$PWD/mesa-$SIDE"
          tar -cf "mesa-$SIDE.tar" "mesa-$SIDE"
      - if: github.event_name == 'push' && steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v6
        with:
          path: ~/.cache/ccache
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - if: github.event_name == 'pull_request'
        uses: actions/upload-artifact@v7
        with:
          name: mesa-${{ matrix.side }}
          path: mesa-${{ matrix.side }}.tar

  measure:
    if: github.event_name == 'pull_request'
    needs: build
    runs-on: ubuntu-latest
    strategy:
      matrix:
        target: ["v3d:default", "iris:lnl", "radv:navi31"]
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: mesa-*
          merge-multiple: true
      - run: tar -xf mesa-before.tar && tar -xf mesa-after.tar
      - run: >
          shaderstat compare "$SHADERS" --target "$TARGET"
          --before mesa=mesa-before --after mesa=mesa-after
          --save-before before/ --save-after after/
      - uses: actions/upload-artifact@v7
        with:
          name: results-${{ strategy.job-index }}
          path: |
            before/
            after/

  gate:
    # A job that is skipped counts as passed, so this one runs even after a failure.
    if: ${{ !cancelled() && github.event_name == 'pull_request' }}
    needs: measure
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - if: needs.measure.result != 'success'
        run: echo "A target was not measured." && exit 2
      - uses: actions/download-artifact@v8
        with:
          pattern: results-*
          merge-multiple: true
      - run: >
          shaderstat gate before after -o shaderstat.html -o shaderstat.md
      - if: ${{ !cancelled() && hashFiles('shaderstat.md') != '' }}
        uses: actions/upload-artifact@v7
        with:
          name: shaderstat
          path: shaderstat.html
      # The token of a pull request from another fork cannot comment.
      - if: ${{ !cancelled() && hashFiles('shaderstat.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.html_url }}
          CAN_COMMENT: ${{ github.event.pull_request.head.repo.full_name == github.repository }}
        run: |
          cat shaderstat.md >>"$GITHUB_STEP_SUMMARY"
          if [ "$CAN_COMMENT" = true ]; then
            gh pr comment "$PULL_REQUEST" --edit-last --create-if-none --body-file shaderstat.md
          fi
