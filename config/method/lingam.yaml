lingam:
  label: LiNGAM
