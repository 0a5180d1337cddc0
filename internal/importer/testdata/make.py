"""Writes the pictures that Go cannot encode: four quarters of black, red, green and white. Needs Pillow."""

from PIL import Image

quarters = Image.frombytes("RGB", (2, 2), bytes([0, 0, 0, 200, 40, 40, 40, 200, 40, 255, 255, 255]))
picture = quarters.resize((32, 32), Image.Resampling.NEAREST)
picture.save("lossy.webp", quality=100)
picture.save("lossless.webp", lossless=True)
picture.convert("CMYK").save("cmyk.jpg", quality=100)
quarters.save("animated.webp", save_all=True, append_images=[quarters.rotate(90)])
quarters.convert("CMYK").save("cmyk.tif")
quarters.convert("F").save("float.tif")
