# A variable that is constant in an episode gets a little noise there.
lingam:
  label: LiNGAM
  in_paper: true
  limit_d: 50
