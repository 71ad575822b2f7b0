changes: []
