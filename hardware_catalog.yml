offers: []
