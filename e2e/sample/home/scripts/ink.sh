#!/bin/bash
for ink in cyan magenta yellow black; do echo "$ink $((40 + RANDOM % 40))%"; done
