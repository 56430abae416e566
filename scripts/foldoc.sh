#!/bin/bash
# Prints the Free On-line Dictionary of Computing (Debian's dict-foldoc), one entry a line.
set -euo pipefail

# An entry is its headwords at the margin, then indented text. Links and dates are left out.
gzip -dc /usr/share/dictd/foldoc.dict.dz |
  awk '/^[^ \t]/ && in_text { print ""; in_text = 0 } /^[ \t]+[^ \t]/ { in_text = 1 } { printf "%s ", $0 } END { print "" }' |
  sed -E '/^ *00-database/d; s/\((https?|ftp|news):[^)]*\)//g; s/[[:space:]]+/ /g'
