# Gates each pull request against its merge base. The runner must have shaderstat and whatever
# builds the compiler. Name yours in shaderstat.toml, and drop --verify unless it is a worker.

name: Shader gate
on:
  pull_request:
  # A pull request can restore the caches of its base branch, but not those of another pull request.
  push:
    branches: [main]
permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.head.sha || github.sha }}
          fetch-depth: 0
          persist-credentials: false

      # The cache holds the builds and results of the main branch's commits.
      - id: cache
        uses: actions/cache/restore@v6
        with:
          path: ~/.cache/shaderstat
          key: shaderstat-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: shaderstat-

      - if: github.event_name == 'push'
        run: >
          shaderstat run shaders --set compiler=mine --verify --set rev=HEAD -o main.jsonl

      - if: github.event_name == 'push'
        uses: actions/cache/save@v6
        with:
          path: ~/.cache/shaderstat
          key: ${{ steps.cache.outputs.cache-primary-key }}

      - if: github.event_name == 'pull_request'
        run: >
          shaderstat compare shaders --set compiler=mine --verify --gate
          --before "rev=$(git merge-base "origin/$GITHUB_BASE_REF" HEAD)"
          -o shaderstat.html -o shaderstat.md -o shaderstat.xml

      - if: ${{ !cancelled() && hashFiles('shaderstat.md') != '' }}
        run: cat shaderstat.md >>"$GITHUB_STEP_SUMMARY"

      - if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        uses: actions/upload-artifact@v7
        with:
          name: shaderstat
          path: |
            shaderstat.html
            shaderstat.md
            shaderstat.xml
