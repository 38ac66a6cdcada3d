import pytest
from pyod.models.iforest import IForest
from pyod.models.knn import KNN
from sklearn.ensemble import IsolationForest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import RobustScaler

import adlab
from adlab.detectors import DETECTORS
from adlab.sharing import link


@pytest.mark.parametrize("inner", [KNN(), make_pipeline(KNN()), IForest(), IsolationForest()], ids=repr)
def test_a_pipeline_points_the_right_way_and_repeats(inner):
    first, second = (adlab.run("blob", detector=make_pipeline(RobustScaler(), inner)) for _ in range(2))
    assert first.test.roc_auc > 0.95
    assert (first.scores == second.scores).all()


def test_it_is_recorded_as_the_users_own_and_never_replaced_silently():
    result = adlab.run("blob", detector=IForest())
    reopened = link.from_query(link.to_query(result.experiment))
    assert str(reopened.detector) == "own:name=IForest" and "own" not in DETECTORS.keys()  # noqa: SIM118
    with pytest.raises(adlab.AdlabError, match=r"detector of your own \(IForest\)"):
        adlab.run(experiment=reopened)
    assert adlab.run(experiment=reopened, detector=IForest()).test == result.test
    assert "IForest" in adlab.report(result)
