def test_no_file_stops_the_server_from_drawing_the_next(client, visitor, shared_data):
    names = ("wrong_size_jpegls.dcm", "padded_jpeg.dcm", "cut_jpeg.dcm", "photo.pdf", "photo.jxl")
    client.submit("A", [shared_data / "faults" / "files" / name for name in names])
    ada = visitor("ada")
    statuses = [ada.get(f"/cases/A/images/{n}/thumbnail").status_code for n in range(1, 6)]
    assert statuses == [422, 200, 422, 200, 200]
