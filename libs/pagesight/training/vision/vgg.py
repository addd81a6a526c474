"""VGG-16's thirteen convolutions: the encoder of the paper's SalGAN and PathGAN."""

from collections.abc import Callable, Sequence

from torch import Tensor, nn

from pagesight.training.vision.encoders import Pretrained, Standardise, licence, public_features, resize

VGG16 = "vgg16.tv_in1k"
GROUPS = ((64, 2), (128, 2), (256, 3), (512, 3), (512, 3))  # channels, and convolutions with that many


def stack(channels: int, groups: Sequence[tuple[int, int]], between: Callable[[], nn.Module]) -> nn.Sequential:
    """One child for each group of 3x3 convolutions, with `between` ahead of all but the first."""
    result = nn.Sequential()
    for width, count in groups:
        group = nn.Sequential(between()) if len(result) else nn.Sequential()
        for _ in range(count):
            layer = nn.Conv2d(channels, width, 3, padding=1)
            nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
            group.extend([layer, nn.ReLU()])
            channels = width
        result.append(group)
    return result


class Vgg16(nn.Module):
    """Images from 0 to 1, resized to `size`, to 512 channels at a sixteenth of it."""

    is_large = True

    def __init__(self, size: tuple[int, int], pretrained: Pretrained) -> None:
        super().__init__()
        self.shape = size[1], size[0]
        self.standardise = Standardise()
        self.groups = stack(3, GROUPS, lambda: nn.MaxPool2d(2))
        self.terms = "no public weights"
        if pretrained:
            public = public_features(VGG16, pretrained)
            self.groups.load_state_dict(dict(zip(self.groups.state_dict(), public.state_dict().values(), strict=True)))
            self.terms = licence(public)

    def forward(self, images: Tensor) -> Tensor:
        features: Tensor = self.groups(self.standardise(resize(images, self.shape)))
        return features
