"""What a regrade's preview would do to each standing."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("standings", sa.Column("preview_key", sa.Text))
    op.add_column("standings", sa.Column("preview_change", sa.Text))
    op.add_column("standings", sa.Column("preview_gain", sa.Double))
