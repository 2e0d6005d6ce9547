# A small network that tells persons apart. It stands alone, or is the `reid` branch of another run.
encoders:
  image_encoder: timm/mobilenetv3_large_100.ra_in1k
  frozen: false
  frozen_stages: 2
  image_size: [128, 64]
  stripes: 4
  last_stride: 1
  mirror: true
heads: {dimensions: 512, temperature: 0.0625}
losses: {identity: 1, triplet: 1, attributes: 0.2, set_matching: 0.1, cmpm: 0, cmpc: 0, contrastive: 0}
data: {batch_size: 64, instances: 4, balance_sources: false}
training: {validated_on: [image], steps: 9000, validate_every: 1000, learning_rate: 0.003, encoder_learning_rate: 0.003}
rerankers: {context_steps: 200}
