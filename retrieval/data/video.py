"""A video's frames, upright, and timed from its beginning."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PIL.Image import Image

from harmonize.crops import open_image

VIDEO_SUFFIXES = (".mp4", ".avi", ".mov", ".mkv", ".webm", ".m4v", ".mpg", ".mpeg", ".ts", ".mts")
ROUNDING = 1e-4  # seconds
RUN_UPS = (0, 2, 20)  # seconds before a frame at which to start decoding, since some formats seek past the mark


def is_video(file: Path) -> bool:
    return file.suffix.lower() in VIDEO_SUFFIXES


@contextmanager
def _opened(file: Path) -> Iterator[Any]:
    import av

    try:
        # Only the file itself is read: a playlist in a video's clothing could name other files or hosts.
        with (
            file.open("rb") as content,
            av.open(content, "r", options={"protocol_whitelist": "none"}, metadata_errors="ignore") as video,
        ):
            video.streams.video[0].thread_type = "AUTO"
            yield video
    except (av.FFmpegError, IndexError, TypeError, StopIteration) as error:
        raise OSError(f"not a video that can be read ({error})") from None


def _as_shown(frame: Any, video: Any) -> Image:
    """Upright, and with square pixels: many recorders store narrow ones."""
    stretch = video.streams.video[0].sample_aspect_ratio or 1
    image: Image = frame.to_image(width=round(frame.width * stretch), height=frame.height)
    return image.rotate(frame.rotation, expand=True)


def frames_of(file: Path, every: float) -> Iterator[tuple[Image, float | None]]:
    """An image; or a video's frames, one in `every` seconds, each with its time."""
    if not is_video(file):
        yield open_image(file), None
        return
    with _opened(file) as video:
        start, due, latest = None, 0.0, 0.0
        for frame in video.decode(video=0):
            start = frame.time if start is None else start
            if (seconds := frame.time - start) < (latest := max(latest, seconds)) - 1:
                raise OSError("its clock runs backwards; `ffmpeg -i IN -c copy OUT.mp4` gives its frames one clock")
            if seconds >= due - ROUNDING:
                due = seconds + every
                yield _as_shown(frame, video), round(seconds, 5)


def frame_at(file: Path, seconds: float | None, as_stored: bool = False) -> Image:
    """`as_stored` is for what an index of format 1 found: by the stream's own clock, and not turned upright."""
    if seconds is None:
        return open_image(file)
    with _opened(file) as video:
        time = seconds + (0 if as_stored else next(video.decode(video=0)).time)
    for run_up in (*(own for own in RUN_UPS if own < seconds), None):
        with _opened(file) as video:
            if run_up is not None:
                stream = video.streams.video[0]
                video.seek(int((time - run_up) / stream.time_base), stream=stream)
            has_key = run_up is None
            for frame in video.decode(video=0):
                has_key |= frame.key_frame
                if frame.time >= time - ROUNDING:
                    if has_key and frame.time <= time + ROUNDING:
                        return frame.to_image() if as_stored else _as_shown(frame, video)
                    break
    raise OSError(f"it has no frame at {seconds} s")
