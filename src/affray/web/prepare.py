"""The Prepare page's routes."""

from fastapi import APIRouter

router = APIRouter(prefix="/api/prepare", tags=["prepare"])
