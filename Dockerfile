# UNTESTED: this file has never been built.
#   docker build -t suppa-mcp-2 .
#   docker run -i --rm -e SUPPA_BASE_URL -e SUPPA_API_KEY suppa-mcp-2
#   docker run -p 127.0.0.1:3000:3000 -e SUPPA_BASE_URL suppa-mcp-2 --http --host 0.0.0.0
FROM node:22-slim AS build
WORKDIR /app
COPY . .
RUN npm ci --ignore-scripts && node scripts/build.js --no-types && npm prune --omit=dev --ignore-scripts

FROM node:22-slim
WORKDIR /app
COPY --from=build /app/package.json /app/README.md /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/bin bin
COPY --from=build /app/dist dist
COPY --from=build /app/docs docs
COPY --from=build /app/skills skills
ENV SUPPA_CREDENTIAL_STORE=file SUPPA_MCP_NO_UPDATE_CHECK=1 SUPPA_MCP_NO_BROWSER=1
# Sign-ins, journals and the audit log.
RUN install -d -o node -g node -m 700 /home/node/.suppa-mcp && ln -s /app/bin/suppa.js /usr/local/bin/suppa
VOLUME /home/node/.suppa-mcp
USER node
EXPOSE 3000
ENTRYPOINT ["node", "bin/suppa-mcp-2.js"]
