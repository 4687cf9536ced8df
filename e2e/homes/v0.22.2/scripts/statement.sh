#!/bin/sh
echo line >> ~/statement; wc -l < ~/statement
