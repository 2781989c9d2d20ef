#!/bin/sh
# Writes every picture in docs/pictures. Run it from the top of the repository.
set -eu
knnrank=$(mktemp)
trap 'rm -f "$knnrank"' EXIT
go build -o "$knnrank" ./cmd/tui

picture() {
  name=$1
  shift
  "$knnrank" snapshot -o "docs/pictures/$name.png" "$@"
}

picture explore --size 132x34 --keys '<down>'
picture digits --size 132x36 --dataset digits --colour-by label --keys '<down><enter>'
picture compare --size 120x32 --dataset swissroll --screen compare
picture converge --size 120x34 --keys '3<right><right>'
picture sweep --size 132x38 --screen sweep
picture health --size 132x34 --dataset gaussian --layout pca --screen health
picture lesson --size 132x32 --step 8 --theme light
