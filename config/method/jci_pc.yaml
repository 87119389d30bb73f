jci_pc:
  label: JCI-PC
  in_paper: true
  limit_d: 50
  limit_episodes: 12 # its indicators are all adjacent, so each further one doubles its tests
