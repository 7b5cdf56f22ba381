#!/bin/sh
# Rebuilds the shipped weights from the folder of datasets in $1. benchmarks/data/README.md describes that folder.
set -eu
data=$1
train=".venv/bin/qrkit train"
questions="$data/quarel/train.jsonl $data/domains/train.jsonl $data/domains/beyond-train.jsonl $data/domains/whatif-train.jsonl"
hard=benchmarks/data/domains/hard-train.jsonl
unseen="--without weight --without acceleration --without mass --without gravity
    --without flexibility --without breakability --without exerciseIntensity --without amountSweat"

# The first stage leaves eight properties out, so that the last command below can go on from it.
$train $questions --out build/quasp-1 --epochs 2 --generated 350 $unseen
$train $questions "$data/quartz/train.jsonl" --start-from build/quasp-1 --out build/quasp-2 --epochs 2 --generated 450 --seed 1
$train $questions $hard "$data/quartz/train.jsonl" --start-from build/quasp-2 --out parsers/quasp/weights \
    --epochs 1 --generated 450 --seed 2 --learning-rate 4e-4
$train "$data/domains/prose-train.jsonl" "$data/quartz/train.jsonl" --out parsers/prose/weights
$train "$data/wiqa/graphs-train.jsonl" --out parsers/quartet/weights

# Not shipped: this one is scored on the properties that it has never seen.
$train $questions $hard --start-from build/quasp-1 --out build/quasp-unseen --epochs 2 --generated 350 --seed 2 $unseen
