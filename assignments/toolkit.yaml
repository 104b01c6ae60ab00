title: A toolkit for data
introduction: |
  The same ideas in the forms that real programs take: classes, generators, tables, plots and
  PyTorch modules.
exercises:
  - pca_class
  - linear_layer
  - matrix_free
  - centre_in_place
  - running_means
  - variance_table
  - top_share
  - scree_plot
  - next_centre
  - autoencoder
  - train_autoencoder
  - l4_loss
  - pairwise_distances
  - keep_largest
  - project_data
  - recover_data
  - reconstruct
