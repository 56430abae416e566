"""A pretrained sentence encoder and k-means, as in BERTopic. Loading the model is not timed."""

import json
import time
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from sklearn.cluster import KMeans
from tokenizers import Tokenizer

from benchmarks.peers import settings

MODEL, BATCH = "Xenova/all-MiniLM-L6-v2", 64  # The ONNX form of sentence-transformers/all-MiniLM-L6-v2.

run = settings()
texts = Path(run.corpus).read_text().splitlines()
tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
tokenizer.enable_padding()
tokenizer.enable_truncation(256)
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)

start = time.process_time()
vectors = np.zeros((len(texts), 384), np.float32)
order = np.argsort([len(text) for text in texts])  # So that little is padding.
for batch in np.split(order, range(BATCH, len(order), BATCH)):
    encoded = tokenizer.encode_batch([texts[index] for index in batch])
    ids, mask = np.array([each.ids for each in encoded]), np.array([each.attention_mask for each in encoded])
    states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
    vectors[batch] = (states * mask[:, :, None]).sum(axis=1)
vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
encoded_at = time.process_time()
clusters = [KMeans(run.topics, random_state=seed).fit_predict(vectors).tolist() for seed in run.seeds]
seconds = encoded_at - start + (time.process_time() - encoded_at) / len(run.seeds)
print(json.dumps({"cpu_seconds": seconds, "clusters": clusters}))
