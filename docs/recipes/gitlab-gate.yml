# Gates each merge request against its merge base. The job's image must have shaderstat, git and
# whatever builds the compiler. Name yours in shaderstat.toml, and drop --verify unless it is a worker.

shaderstat-gate:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    SHADERSTAT_CACHE: $CI_PROJECT_DIR/.shaderstat-cache
  # The cache holds the baseline's build and results.
  cache:
    key: shaderstat-gate
    paths: [.shaderstat-cache]
    when: always
  script:
    # The first variable is set when the pipeline runs on the result of the merge.
    - >
      shaderstat compare shaders --set compiler=mine --verify --gate
      --before "rev=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
      -o shaderstat.html -o shaderstat.md -o shaderstat.xml
  artifacts:
    when: always
    expose_as: Shader statistics
    paths: [shaderstat.html, shaderstat.md]
    reports:
      junit: shaderstat.xml
