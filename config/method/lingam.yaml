lingam:
  label: LiNGAM
  in_paper: true
  limit_d: 50
