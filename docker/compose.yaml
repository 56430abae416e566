# docker compose -f docker/compose.yaml up
#
#   CORPUS    the absolute path of a file or folder (default: the Free On-line Dictionary of Computing)
#   OPTIONS   flags for `adlda train` (default: 30 topics)
#   WORKERS   containers beside the head (default 2)
#   RUN_NAME  the run's folder on the volume `results` (default run)
x-node: &node
  image: adlda
  init: true
  cap_drop: [ALL]
  stop_grace_period: 10m

services:
  head:
    <<: *node
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: /usr/local/lib/adlda/head.sh
    environment:
      CORPUS: ${CORPUS:-}
      OPTIONS: ${OPTIONS:-}
      RUN_NAME: ${RUN_NAME:-run}
    volumes:
      - keys:/keys
      - results:/results
      - { type: bind, source: "${CORPUS:-/dev/null}", target: /corpus, read_only: true }
    depends_on: [worker]

  worker:
    <<: *node
    image: adlda-worker
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: /usr/local/lib/adlda/worker.sh
    deploy:
      replicas: ${WORKERS:-2}
    volumes:
      - keys:/keys

volumes:
  keys:
  results:
