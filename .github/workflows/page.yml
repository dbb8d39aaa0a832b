# Publishes the lab as a static site. In the repository's settings, Pages must have GitHub Actions as its source.
name: page

# By default, GitHub lets only the main branch deploy to Pages, and refuses a tag.
on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-24.04
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: cargo install --locked mdbook@0.5.2 lychee@0.23.0
      - run: |
          scripts/build-web
          cp target/web/rps-lab.html target/web/site/
      - uses: actions/upload-pages-artifact@v5
        with:
          path: target/web/site
      - id: deployment
        uses: actions/deploy-pages@v5
