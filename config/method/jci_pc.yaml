jci_pc:
  label: JCI-PC
