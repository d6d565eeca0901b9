# Neo4j for storygraph. Put NEO4J_PASSWORD in the environment, or in a .env beside this file, then:
#   docker compose up -d --wait
#   storygraph browse

# One server holds every story, whichever folder starts it.
name: storygraph

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    # The image reads any other NEO4J_* variable as a setting, and will not start on one that it does not know.
    # So there is no env_file here, and NEO4J_PASSWORD itself stays outside.
    environment:
      # Taken at the first start only. To change it: `docker compose down --volumes`. The graph is built again.
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD in the environment or in .env, to 8 characters or more with no slash}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      # Browser would otherwise fetch guides from Neo4j's own hosts.
      NEO4J_browser_remote__content__hostname__whitelist: localhost
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
    volumes:
      - data:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--output-document=/dev/null", "http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      retries: 12
      start_period: 60s

volumes:
  data:
