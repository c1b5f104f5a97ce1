#!/bin/sh
# Puts into a new folder what the image holds: the build, and the locked versions of the libraries that it runs on.
set -eu
target=${1:?usage: stage.sh FOLDER}
pnpm=$(node -p 'require("./package.json").packageManager')

npm run --silent prepare
mkdir "$target"
cp -r dist LICENSE package.json pnpm-lock.yaml pnpm-workspace.yaml "$target"
cd "$target"
npx --yes "$pnpm" install --prod --frozen-lockfile --ignore-scripts
find node_modules -type f \( -name '*.map' -o -name '*.d.ts' \) -delete
rm -r dist/types pnpm-lock.yaml pnpm-workspace.yaml
