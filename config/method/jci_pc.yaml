jci_pc:
  label: JCI-PC
  in_paper: true
  limit_d: 50
