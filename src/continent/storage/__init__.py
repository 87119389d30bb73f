"""The saved model: one explicit codec per format version, the atomic write, and the lock. See the manual."""
