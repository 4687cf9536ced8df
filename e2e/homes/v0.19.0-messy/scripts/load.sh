#!/bin/bash
echo 'load 0.42'
