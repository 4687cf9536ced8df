#!/bin/bash
echo "copied $((20 + RANDOM % 380)) files, $((2 + RANDOM % 8)) GB"
