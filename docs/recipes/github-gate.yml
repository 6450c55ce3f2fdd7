# Gates each pull request against its merge base. The runner must have shaderstat and whatever
# builds the compiler. Name yours in shaderstat.toml, and drop --verify unless it is a worker.

name: Shader gate
on: pull_request
permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0

      # The cache holds the baseline's build and results.
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ~/.cache/shaderstat
          key: shaderstat-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: shaderstat-

      - run: >
          shaderstat compare shaders --set compiler=mine --verify --gate
          --before "rev=$(git merge-base "origin/$GITHUB_BASE_REF" HEAD)"
          -o shaderstat.html -o shaderstat.md -o shaderstat.xml

      - if: ${{ !cancelled() && hashFiles('shaderstat.md') != '' }}
        run: cat shaderstat.md >>"$GITHUB_STEP_SUMMARY"

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shaderstat
          path: |
            shaderstat.html
            shaderstat.md
            shaderstat.xml

      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: ~/.cache/shaderstat
          key: ${{ steps.cache.outputs.cache-primary-key }}
