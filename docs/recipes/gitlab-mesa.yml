# Gates the merge requests of a Mesa fork. A job for each target builds its driver at both revisions,
# and one job judges them all. The image must have shaderstat, git, curl, ccache, Mesa's build
# dependencies, and your corpus in $SHADERS.

.shaderstat:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"

shaderstat-measure:
  extends: .shaderstat
  parallel:
    matrix:
      - TARGET: ["v3d:default", "iris:lnl", "radv:navi31"]
  variables:
    GIT_DEPTH: "0"
    SHADERS: /opt/shaders
    SHADERSTAT_CACHE: $CI_PROJECT_DIR/.shaderstat-cache
    SHADERSTAT_BUILDS_LIMIT: 2G
    # Git ignores this folder, so it does not count as a change to Mesa.
    CCACHE_DIR: $CI_PROJECT_DIR/.cache/ccache
    CCACHE_MAXSIZE: 1G
  cache:
    key: shaderstat-$CI_JOB_NAME_SLUG
    paths: [.shaderstat-cache, .cache/ccache]
    when: always
  script:
    # The first variable is set when the pipeline runs on the result of the merge.
    - >
      shaderstat compare "$SHADERS" --target "$TARGET" --after rev=HEAD
      --before "rev=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
      --save-before before/ --save-after after/
  artifacts:
    paths: [before/, after/]
    expire_in: 1 week

shaderstat-gate:
  extends: .shaderstat
  needs: [shaderstat-measure]
  script:
    - >
      shaderstat gate before after -o shaderstat.html -o shaderstat.md -o shaderstat.xml
  # The job's own token cannot comment. Set COMMENT_TOKEN to a project token with the `api` scope.
  after_script:
    - >
      [ -z "$COMMENT_TOKEN" ] || curl --fail --silent --show-error --output /dev/null
      --header "PRIVATE-TOKEN: $COMMENT_TOKEN" --data-urlencode body@shaderstat.md
      "$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
  artifacts:
    when: always
    expose_as: Shader statistics
    paths: [shaderstat.html, shaderstat.md]
    reports:
      junit: shaderstat.xml
