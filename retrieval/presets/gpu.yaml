# Full fine-tuning within 11 GiB, after the recipes of IRRA and TBPS-CLIP. It has not been tuned on a GPU.
encoders:
  image_encoder: google/siglip2-base-patch16-224
  text_encoder: google/siglip2-base-patch16-224
  frozen: false
  image_size: [384, 128]
  positions: nearest
  layers: [4, 8, 12]
  grid: [12, 4]
  recompute: true
  compile: true
losses: {aligned: {weight: 1, reverse: 1}, aligned_identity: 1}
data: {batch_size: 128, described_share: 0.6, word_dropout: 0.1}
training: {epochs: 60, steps: 60000, validate_every: 500, learning_rate: 0.0005, encoder_learning_rate: 0.00001}
rerankers: {gna_steps: 3000}
reid:
  encoders: {image_encoder: timm/resnet50.a1_in1k, image_size: [256, 128], frozen_stages: 0}
  training: {epochs: 120, steps: 60000, validate_every: 1000, learning_rate: 0.001, encoder_learning_rate: 0.0005}
