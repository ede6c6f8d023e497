import { PhotonImage, resize, SamplingFilter } from '@cf-wasm/photon/node';
import { imageSize } from 'image-size';

/** Hosts scale a larger one down themselves. */
const LONGEST_SIDE = 1568;
const MOST_MEGAPIXELS = 30;
const LARGEST_BYTES = 700_000;
/** By EXIF's orientation, in degrees clockwise. A phone stores a photo as its sensor lay. */
const TURNS = new Map([
  [3, 180],
  [6, 90],
  [8, 270],
]);

/** JPEG has no transparency, and black text on none would come out all black. */
function onWhite(image: PhotonImage): PhotonImage {
  const pixels = image.get_raw_pixels();
  for (let at = 0; at < pixels.length; at += 4) {
    const cover = (pixels[at + 3] ?? 0) / 255;
    for (let channel = at; channel < at + 3; channel += 1)
      pixels[channel] = (pixels[channel] ?? 0) * cover + 255 * (1 - cover);
    pixels[at + 3] = 255;
  }
  return new PhotonImage(pixels, image.get_width(), image.get_height());
}

/** A quarter turn clockwise. The library's own rotation turns grey into white. */
function turned(image: PhotonImage): PhotonImage {
  const [width, height, from] = [
    image.get_width(),
    image.get_height(),
    new Uint32Array(image.get_raw_pixels().buffer),
  ];
  const to = from.map(
    (_pixel, at) => from[(height - 1 - (at % height)) * width + Math.floor(at / height)] ?? 0,
  );
  return new PhotonImage(new Uint8Array(to.buffer), height, width);
}

function asJpeg(image: PhotonImage, degrees: number): Uint8Array {
  const [width, height] = [image.get_width(), image.get_height()];
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  const small = onWhite(
    resize(image, Math.ceil(width * scale), Math.ceil(height * scale), SamplingFilter.Triangle),
  );
  image.free();
  const upright = Array.from({ length: degrees / 90 }).reduce(turned, small);
  for (let quality = 80; ; quality -= 20) {
    const jpeg = upright.get_bytes_jpeg(quality);
    if (jpeg.length <= LARGEST_BYTES || quality === 20) return jpeg;
  }
}

export const jpegOfPixels = (
  rgba: { data: Uint8Array; width: number; height: number },
  degrees: number,
): Uint8Array => asJpeg(new PhotonImage(rgba.data, rgba.width, rgba.height), degrees);

export function shrinkPicture(bytes: Uint8Array): Uint8Array {
  const { width, height, orientation = 1 } = imageSize(bytes);
  if (width * height > MOST_MEGAPIXELS * 1e6)
    throw new Error(`it has over ${MOST_MEGAPIXELS} megapixels`);
  try {
    return asJpeg(PhotonImage.new_from_byteslice(bytes), TURNS.get(orientation) ?? 0);
  } catch {
    throw new Error('it is damaged or cut short');
  }
}
