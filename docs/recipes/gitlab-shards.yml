# Compiles a corpus in parallel GitLab jobs, and merges their shards into results.jsonl.
# The jobs' image must have shaderstat and the compiler.

shaderstat-shard:
  parallel: 8
  script:
    - >
      shaderstat run shaders
      --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" -o "shard-$CI_NODE_INDEX.jsonl"
  variables:
    SHADERSTAT_CACHE: $CI_PROJECT_DIR/.shaderstat-cache
  cache:
    key: shaderstat-$CI_NODE_INDEX-of-$CI_NODE_TOTAL
    paths: [.shaderstat-cache]
  artifacts:
    paths: [shard-*.jsonl]
    expire_in: 1 day

shaderstat-merge:
  needs: [shaderstat-shard]
  script:
    - shaderstat merge shard-*.jsonl -o results.jsonl
  artifacts:
    paths: [results.jsonl]
