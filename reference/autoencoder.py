import torch
from torch import nn

from grader import alternative, mistake


class Autoencoder(nn.Module):
    def __init__(self, d, k):
        super().__init__()
        self.encoder = nn.Linear(d, k, bias=False)
        self.decoder = nn.Linear(k, d, bias=False)

    def forward(self, x):
        return self.decoder(self.encoder(x))


@alternative
class row_by_row(Autoencoder):
    def forward(self, x):
        both = self.decoder.weight @ self.encoder.weight
        return torch.stack([both.mv(row) for row in x])


@mistake
class bias_left_on(Autoencoder):
    """Your layers have a bias. `nn.Linear` adds one unless you pass `bias=False`."""

    def __init__(self, d, k):
        super().__init__(d, k)
        self.encoder, self.decoder = nn.Linear(d, k), nn.Linear(k, d)


@mistake
class only_encodes(Autoencoder):
    """Your `forward` returns the code. Pass it through the decoder too."""

    def forward(self, x):
        return self.encoder(x)


@mistake
class activation_in_between(Autoencoder):
    """You apply a ReLU to the code. This autoencoder is linear, with nothing between its layers."""

    def forward(self, x):
        return self.decoder(self.encoder(x).relu())


@mistake
class decodes_with_the_encoder(Autoencoder):
    """You decode with the encoder's weights, transposed. The decoder has weights of its own."""

    def forward(self, x):
        return self.encoder(x) @ self.encoder.weight


@mistake
class shared_weights(Autoencoder):
    """Your two layers share their weights, so that setting one changes the other. Let each
    `nn.Linear` keep its own."""

    def __init__(self, d, k):
        super().__init__(d, k)
        self.decoder.weight = nn.Parameter(self.encoder.weight.T)
