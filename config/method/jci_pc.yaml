# PC with the episode as one categorical variable that nothing may cause. Its test is the F-test of a linear regression,
# given at most five variables.
jci_pc:
  label: JCI-PC
  in_paper: true
  limit_d: 50
