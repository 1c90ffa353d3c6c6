Stretch: 'aclnnStretchV2'
