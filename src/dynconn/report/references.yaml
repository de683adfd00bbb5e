# BibTeX fields by citation key. `cited_as` and `incomplete` are for a work whose details we lack.
ablin2018:
  author: Ablin, P. and Cardoso, J.-F. and Gramfort, A.
  title: Faster independent component analysis by preconditioning with Hessian approximations
  journal: IEEE Transactions on Signal Processing
  year: 2018
  volume: 66
  number: 15
  pages: 4040–4049
  doi: 10.1109/TSP.2018.2844203
allen2014:
  author: Allen, E. A. and Damaraju, E. and Plis, S. M. and Erhardt, E. B. and Eichele, T. and
    Calhoun, V. D.
  title: Tracking whole-brain connectivity dynamics in the resting state
  journal: Cerebral Cortex
  year: 2014
  volume: 24
  number: 3
  pages: 663–676
  doi: 10.1093/cercor/bhs352
bell2002:
  author: Bell, R. M. and McCaffrey, D. F.
  title: Bias reduction in standard errors for linear regression with multi-stage samples
  journal: Survey Methodology
  year: 2002
  volume: 28
  number: 2
  pages: 169–181
benjamini1995:
  author: Benjamini, Y. and Hochberg, Y.
  title: "Controlling the false discovery rate: a practical and powerful approach to multiple
    testing"
  journal: "Journal of the Royal Statistical Society: Series B"
  year: 1995
  volume: 57
  number: 1
  pages: 289–300
  doi: 10.1111/j.2517-6161.1995.tb02031.x
besag1991:
  author: Besag, J. and Clifford, P.
  title: Sequential Monte Carlo p-values
  journal: Biometrika
  year: 1991
  volume: 78
  number: 2
  doi: 10.1093/biomet/78.2.301
cabral2017:
  author: Cabral, J. and Vidaurre, D. and Marques, P. and Magalhães, R. and Silva Moreira, P. and
    Miguel Soares, J. and Deco, G. and Sousa, N. and Kringelbach, M. L.
  title: Cognitive performance in healthy older adults relates to spontaneous switching between
    states of functional connectivity during rest
  journal: Scientific Reports
  year: 2017
  volume: 7
  number: 1
  pages: 5135
  doi: 10.1038/s41598-017-05425-7
du2013:
  author: Du, Y. and Fan, Y.
  title: Group information guided ICA for fMRI data analysis
  journal: NeuroImage
  year: 2013
  volume: 69
  pages: 157–197
  doi: 10.1016/j.neuroimage.2012.11.008
du2020:
  author: Du, Y. and Fu, Z. and Sui, J. and Gao, S. and Xing, Y. and Lin, D. and Salman, M. and
    Abrol, A. and Rahaman, M. A. and Chen, J. and Hong, L. E. and Kochunov, P. and Osuch, E. A. and
    Calhoun, V. D.
  title: "NeuroMark: an automated and adaptive ICA based pipeline to identify reproducible fMRI
    markers of brain disorders"
  journal: "NeuroImage: Clinical"
  year: 2020
  volume: 28
  pages: 102375
  doi: 10.1016/j.nicl.2020.102375
freedman1983:
  author: Freedman, D. and Lane, D.
  title: A nonstochastic interpretation of reported significance levels
  journal: Journal of Business & Economic Statistics
  year: 1983
  volume: 1
  number: 4
  pages: 292–298
  doi: 10.1080/07350015.1983.10509354
gonzalezcastillo2015:
  author: Gonzalez-Castillo, J. and Hoy, C. W. and Handwerker, D. A. and Robinson, M. E. and
    Buchanan, L. C. and Saad, Z. S. and Bandettini, P. A.
  title: Tracking ongoing cognition in individuals using brief, whole-brain functional connectivity
    patterns
  journal: Proceedings of the National Academy of Sciences
  year: 2015
  volume: 112
  number: 28
  pages: 8762–8767
  doi: 10.1073/pnas.1501242112
hanley1982:
  author: Hanley, J. A. and McNeil, B. J.
  title: The meaning and use of the area under a receiver operating characteristic (ROC) curve
  journal: Radiology
  year: 1982
  volume: 143
  number: 1
  pages: 29–36
  doi: 10.1148/radiology.143.1.7063747
liu2013:
  author: Liu, X. and Duyn, J. H.
  title: Time-varying functional network information extracted from brief instances of spontaneous
    brain activity
  journal: Proceedings of the National Academy of Sciences
  year: 2013
  volume: 110
  number: 11
  pages: 4392–4397
  doi: 10.1073/pnas.1216856110
mackinnon1985:
  author: MacKinnon, J. G. and White, H.
  title: Some heteroskedasticity-consistent covariance matrix estimators with improved finite
    sample properties
  journal: Journal of Econometrics
  year: 1985
  volume: 29
  number: 3
  pages: 305–325
  doi: 10.1016/0304-4076(85)90158-7
molder2021:
  author: Mölder, F. and Jablonski, K. P. and Letcher, B. and Hall, M. B. and Tomkins-Tinch, C. H.
    and Sochat, V. and Forster, J. and Lee, S. and Twardziok, S. O. and Kanitz, A. and Wilm, A. and
    Holtgrewe, M. and Rahmann, S. and Nahnsen, S. and Köster, J.
  title: Sustainable data analysis with Snakemake
  journal: F1000Research
  year: 2021
  volume: 10
  pages: 33
  doi: 10.12688/f1000research.29032.2
pedregosa2011:
  author: Pedregosa, F. and Varoquaux, G. and Gramfort, A. and Michel, V. and Thirion, B. and
    Grisel, O. and others
  title: "Scikit-learn: machine learning in Python"
  journal: Journal of Machine Learning Research
  year: 2011
  volume: 12
  pages: 2825–2830
prichard1994:
  author: Prichard, D. and Theiler, J.
  title: Generating surrogate data for time series with several simultaneously measured variables
  journal: Physical Review Letters
  year: 1994
  volume: 73
  number: 7
  pages: 951–954
  doi: 10.1103/PhysRevLett.73.951
pustejovsky2018:
  author: Pustejovsky, J. E. and Tipton, E.
  title: Small-sample methods for cluster-robust variance estimation and hypothesis testing in
    fixed effects models
  journal: Journal of Business & Economic Statistics
  year: 2018
  volume: 36
  number: 4
  pages: 672–683
  doi: 10.1080/07350015.2016.1247004
rabiner1989:
  author: Rabiner, L. R.
  title: A tutorial on hidden Markov models and selected applications in speech recognition
  journal: Proceedings of the IEEE
  year: 1989
  volume: 77
  number: 2
  pages: 257–286
  doi: 10.1109/5.18626
rousseeuw1987:
  author: Rousseeuw, P. J.
  title: "Silhouettes: a graphical aid to the interpretation and validation of cluster analysis"
  journal: Journal of Computational and Applied Mathematics
  year: 1987
  volume: 20
  pages: 53–65
  doi: 10.1016/0377-0427(87)90125-7
shrout1979:
  author: Shrout, P. E. and Fleiss, J. L.
  title: "Intraclass correlations: uses in assessing rater reliability"
  journal: Psychological Bulletin
  year: 1979
  volume: 86
  number: 2
  pages: 420–428
  doi: 10.1037/0033-2909.86.2.420
simonsohn2020:
  author: Simonsohn, U. and Simmons, J. P. and Nelson, L. D.
  title: Specification curve analysis
  journal: Nature Human Behaviour
  year: 2020
  volume: 4
  number: 11
  pages: 1208–1214
  doi: 10.1038/s41562-020-0912-z
vidaurre2017:
  author: Vidaurre, D. and Smith, S. M. and Woolrich, M. W.
  title: Brain network dynamics are hierarchically organized in time
  journal: Proceedings of the National Academy of Sciences
  year: 2017
  volume: 114
  number: 48
  pages: 12827–12832
  doi: 10.1073/pnas.1705120114
winkler2014:
  author: Winkler, A. M. and Ridgway, G. R. and Webster, M. A. and Smith, S. M. and Nichols, T. E.
  title: Permutation inference for the general linear model
  journal: NeuroImage
  year: 2014
  volume: 92
  pages: 381–397
  doi: 10.1016/j.neuroimage.2014.01.060
