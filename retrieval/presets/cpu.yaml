# The top layers of SigLIP 2 and the heads, trained on the cached output of its lower layers.
encoders:
  image_encoder: google/siglip2-base-patch16-224
  text_encoder: google/siglip2-base-patch16-224
  frozen: true
  tuned_layers: [3, 1]
  token_dropout: 0.5
  image_size: [224, 144]
  positions: nearest
  layers: [4, 9]
  grid: [7, 4]
data: {images_per_person: 12, bare_images: false, batch_size: 96, described_share: 0.45}
training: {steps: 600, validate_every: 150, learning_rate: 0.001, encoder_learning_rate: 0.0001}
rerankers: {gna_steps: 1000}
reid: {}  # the reid preset as it is; null for none
