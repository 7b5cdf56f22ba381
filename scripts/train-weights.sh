#!/bin/sh
# Rebuilds the shipped weights from the folder of datasets in $1. docs/training.md describes that folder.
set -eu
data=$1
train=".venv/bin/qrkit train"
questions="$data/quarel/train.jsonl $data/domains/train.jsonl $data/domains/beyond-train.jsonl $data/domains/whatif-train.jsonl"

# The first stage leaves eight properties out, so that it can be scored on properties that it has never seen.
$train $questions --out build/quasp-first-stage --epochs 2 --generated 350 \
    --without weight --without acceleration --without mass --without gravity \
    --without flexibility --without breakability --without exerciseIntensity --without amountSweat
$train $questions "$data/quartz/train.jsonl" --start-from build/quasp-first-stage \
    --out parsers/quasp/weights --epochs 2 --generated 450 --seed 1
$train "$data/domains/prose-train.jsonl" "$data/quartz/train.jsonl" --out parsers/prose/weights
$train "$data/wiqa/graphs-train.jsonl" --out parsers/quartet/weights
