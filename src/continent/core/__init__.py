"""What every stage shares: networks, samples, the plug-ins' contracts, prior knowledge and errors."""
