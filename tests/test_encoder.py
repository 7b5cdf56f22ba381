import os
import subprocess
import sys

import pytest
import torch
from conftest import DEMO
from qrkit.parsers.neural import DEFAULT_ENCODER, quantized
from qrkit.parsers.neural.adapters import Adapted
from qrkit.parsers.neural.encoder import Encoder
from qrkit.parsers.neural.packing import Packed, collate

CPU = torch.device("cpu")
integers = pytest.mark.skipif(not quantized.is_faster_on(CPU), reason="this machine is no x86 with AVX2")


@pytest.mark.parametrize(("in_integers", "least"), [(False, 0.99), pytest.param(True, 0.95, marks=integers)])
def test_it_agrees_with_transformers(monkeypatch, in_integers, least):
    from transformers import AutoModel

    monkeypatch.setattr(quantized, "is_faster_on", lambda _: in_integers)
    encoder, packed = Encoder(DEFAULT_ENCODER, CPU), Packed()
    packed.add([encoder.start, *encoder.tokenize(f"{DEMO} " * 8).ids, encoder.end], 0)
    with torch.no_grad():
        ours = Adapted(encoder).for_reading().encode(collate([packed], CPU))[0, :, encoder.width :]
        stock = AutoModel.from_pretrained(DEFAULT_ENCODER)(torch.tensor([packed.ids]), output_hidden_states=True)
    assert torch.cosine_similarity(ours, stock.hidden_states[-2][0]).quantile(0.05) > least


@integers
def test_a_quantized_map_and_its_gradient_are_near_the_exact_ones():
    torch.manual_seed(0)
    weight, bias, inputs = torch.randn(32, 64), torch.randn(32), torch.randn(5, 64, requires_grad=True)
    outputs = quantized.FrozenLinear(weight, bias, quantized.CENTRED)(inputs)
    outputs.sum().backward()
    assert torch.allclose(outputs, inputs @ weight.T + bias, atol=0.5)
    assert torch.allclose(inputs.grad, weight.sum(0), atol=0.5)
    assert torch.equal(quantized.QuantizedLinear(weight, bias)(inputs.detach()[:1]), outputs[:1])


@integers
def test_sums_do_not_overflow_without_vnni():
    script = """
import torch
from qrkit.parsers.neural import quantized
torch.cpu.get_capabilities = lambda: {"avx2": True}
print(round(float(quantized.QuantizedLinear(torch.ones(16, 64), torch.zeros(16))(torch.ones(4, 64))[0, 0])))
"""
    env = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    assert subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True).stdout == "64\n"
