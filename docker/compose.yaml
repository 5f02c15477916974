# export NEO4J_PASSWORD=...   (8 characters or more)
# docker compose -f docker/compose.yaml up -d neo4j
name: bridgegraph

x-bridgegraph: &bridgegraph
  image: bridgegraph
  build:
    context: ..
    dockerfile: docker/Dockerfile
  environment:
    KG_DB: bolt://neo4j:7687
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD}

services:
  neo4j:
    image: neo4j:5.26
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_memory_heap_max__size: 2G
      NEO4J_server_memory_pagecache_size: 1G
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: ["CMD-SHELL", "cypher-shell -u neo4j -p \"$${NEO4J_AUTH#neo4j/}\" 'RETURN 1'"]
      interval: 10s
      timeout: 20s
      retries: 12

  # docker compose -f docker/compose.yaml run --rm bridgegraph resolve house.txt
  bridgegraph:
    <<: *bridgegraph
    profiles: [tools]
    volumes:
      - ${BRIDGEGRAPH_DATA:-../examples}:/data:ro
    depends_on:
      neo4j:
        condition: service_healthy

  # Dask runs any code that it is sent, so the scheduler's port is not published.
  scheduler:
    <<: *bridgegraph
    profiles: [cluster]
    command: [dask, scheduler, --port, "8786", --no-dashboard]

  worker:
    <<: *bridgegraph
    profiles: [cluster]
    command: [dask, worker, "tcp://scheduler:8786", --nthreads, "1", --no-dashboard]
    deploy:
      replicas: 2
    depends_on:
      scheduler:
        condition: service_started
      neo4j:
        condition: service_healthy

volumes:
  neo4j:
