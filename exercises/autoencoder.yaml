title: A linear autoencoder
tags: [toolkit]
packages: [torch]
class: Autoencoder(d, k)
base: torch.nn.Module
methods: [forward(x)]
statement: |
  Write the PyTorch module `Autoencoder`, made as `Autoencoder(d, k)`. Its `encoder` maps $d$
  numbers to $k$, and its `decoder` maps $k$ back to $d$. Both are `nn.Linear` layers without bias,
  each with weights of its own.

  Calling the module on a float32 batch of rows encodes and then decodes it, with nothing in
  between. Gradients must reach both layers.
limits: {seconds: 5}
types: {x: tensor, E: tensor, D: tensor}
unchanged: [x]
run: |
  model = Autoencoder(d, k)
  assert isinstance(model, nn.Module), "`Autoencoder` must derive from `torch.nn.Module`"
  layers = {}
  for name, layer, weight in ("encoder", model.encoder, E), ("decoder", model.decoder, D):
      assert isinstance(layer, nn.Linear), "`encoder` and `decoder` must each be an `nn.Linear`"
      layers[name] = f"Linear({layer.in_features}, {layer.out_features}, bias={layer.bias is not None})"
      if layer.weight.shape == weight.shape:
          layer.weight.data.copy_(weight)
      if layer.bias is not None:
          layer.bias.data.zero_()
  output = model(x)
  assert isinstance(output, torch.Tensor), "the module must return one tensor"
  if output.requires_grad:
      output.square().sum().backward()
  return layers, output, model.encoder.weight.grad, model.decoder.weight.grad
returns:
  layers: exact
  output: {strict_shape: true, weight: 2}
  encoder_grad: close
  decoder_grad: close
examples:
  - d: 2
    k: 1
    x: [[1, 2]]
    E: [[1, 1]]
    D: [[1], [0]]
    returns: [{encoder: "Linear(2, 1, bias=False)", decoder: "Linear(1, 2, bias=False)"}, [[3, 0]], [[6, 12]], [[18], [0]]]
    explanation: The test sets the weights to `E` and `D`, and differentiates the sum of the squared outputs.
cases:
  any sizes:
    count: 5
    inputs:
      d: "[2, 3, 4, 6, 9][index]"
      k: "[1, 2, 4, 2, 5][index]"
      x: "rng.normal(size=(2 + index, d))"
      E: "rng.normal(size=(k, d))"
      D: "rng.normal(size=(d, k))"
